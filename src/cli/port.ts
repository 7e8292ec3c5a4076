/** Fixed, because the browser ties saved work to the port. */
export const STUDIO_PORT = 5417;
