import "./delete-warning.ts";
import "./judge-try.ts";
import "./runtime.ts";
import "./start.ts";
import "./updates.ts";

import "./control.ts";
import "./take-cases.ts";
import "./variant.ts";
import "./early-stop.ts";
