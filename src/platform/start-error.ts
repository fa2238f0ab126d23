/** A failure to start that the operator must mend. Its message is all that they need to see. */
export class StartError extends Error {}
