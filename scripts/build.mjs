// Also npm's `prepare` step, which builds the package for a tarball, a path or a git URL.
import { setUp } from "./setup.mjs";

setUp();
