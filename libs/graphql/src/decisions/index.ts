import "./calibration.ts";
import "./comparison.ts";
import "./label.ts";
import "./label-change.ts";
import "./leaderboard.ts";
import "./slice.ts";
import "./tag-protection.ts";
import "./grid.ts";
