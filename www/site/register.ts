/** The page calls this before it shows anything. */
export async function prepareSite(): Promise<void> {}
