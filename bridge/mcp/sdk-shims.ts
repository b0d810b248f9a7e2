// The build puts this in place of the SDK's shims for Node, whose Ajv would be a third of all that
// `famulus mcp` loads at its start.
export { default as process } from 'node:process';

/** The SDK asks it only about forms that a server has a person fill in, and Famulus has none. */
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('Famulus is built without a JSON Schema validator.');
  }
}
