// Stands in for the package of this name in the bundle. yargs measures only our help text, which is ASCII, and the real one
// takes a tenth of the command's start-up to load its Unicode tables.

export default (text) => text.length;
