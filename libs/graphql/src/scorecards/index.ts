import "./control.ts";
import "./judge-try.ts";
import "./runtime.ts";
import "./start.ts";
import "./updates.ts";
import "./grader-kind.ts";
import "./received-outputs.ts";
