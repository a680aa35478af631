// A compiler plugin, for speed alone. In Node 20, `{ ...a, added }` gives each object a hidden class of its own:
// it takes twenty times as long to make, and slows every later read of it. `{ ...undefined, ...a, added }` means
// the same, and does not.
import ts from 'typescript';

const { factory } = ts;

const opensWithSpread = (node) =>
  ts.isObjectLiteralExpression(node) &&
  node.properties.length > 1 &&
  ts.isSpreadAssignment(node.properties[0]);

export const before = () => (context) =>
  function visit(original) {
    const node = ts.visitEachChild(original, visit, context);
    if (!opensWithSpread(node)) return node;
    const nothing = factory.createSpreadAssignment(factory.createVoidZero());
    return factory.updateObjectLiteralExpression(node, [nothing, ...node.properties]);
  };
