import "./monitor.ts";
import "./control.ts";
import "./updates.ts";
