// The package's one kind of error.

/** What every call throws. The message says what was wrong, and what would be right. */
export class VoleryError extends Error {
  override name = "VoleryError";
}
