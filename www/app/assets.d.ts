declare module "*.css";

// The build turns these into data URLs, since a request for each would slow the first result.
declare module "*.svg" {
  const url: string;
  export default url;
}
declare module "*.webp" {
  const url: string;
  export default url;
}
