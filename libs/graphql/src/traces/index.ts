import "./stored-trace.ts";
import "./traces-import.ts";
