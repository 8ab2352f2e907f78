declare module "virtual:shio-runner" {
  /** The source of `worker.ts`, bundled. */
  const script: string;
  export default script;
}
