/** The value of an environment variable that the construct or Lambda sets. */
export function environment(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`The function's environment variable ${name} is not set. Deploy the stack again.`);
  return value;
}
