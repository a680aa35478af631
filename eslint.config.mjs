import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';
import { LIBRARIES } from './tools/libraries.mjs';

/** Each library may import only those on earlier lines. */
const LAYERS = [
  ['json', 'async', 'local-conventions', 'logging', 'client', 'file-layout'],
  ['domain', 'yaml'],
  ['paging', 'credentials'],
  ['event-store'],
  ['config'],
  ['projections', 'http'],
  ['cqrs', 'observability', 'local-stack'],
  ['identity'],
  ['vault'],
  ['agents'],
  ['catalogue'],
  ['prompts', 'agent-files'],
  ['activity', 'releases'],
  ['guardrails'],
  ['audit', 'mcp', 'operations'],
  ['feed'],
  ['webhooks'],
  ['gateway'],
];

const THROUGH_INDEX = {
  regex: '^@muster/[^/]+/|/libs/|^(\\.\\./)+[^./].*/src/',
  message: "Import a library's index.",
};

/** In modules and consumers, files with these suffixes may use Nest and do I/O. Every other file is pure. */
const IMPURE_SUFFIXES =
  'commands|queries|controller|dto|service|projection|reactor|job|guard|filter|strategy|decorator|feature|module';

/** These parse, sign or verify with the help of a library, and decide nothing. */
const NOT_DOMAIN = [
  '**/index.ts',
  'libs/modules/agent-files/src/format/**',
  'libs/modules/identity/src/authentication/token-refusals.ts',
  'libs/modules/vault/src/secrets/cipher.ts',
  'libs/consumers/audit/src/{evidence,merkle,replay,verification}/**',
  'libs/consumers/audit/src/{exports/csv-rows,seals/signatures}.ts',
  'libs/consumers/feed/src/reading/read-queues.ts',
];

/** The pure functions of the agents module, on which the decisions of later modules build. */
const PURE_IN_AGENTS =
  'assertHasVersion|assertNoCapRaise|createAgent|editAgent|diff\\w+|merge\\w+|mapSides|ThreeWayMerge|skillSlug';

const PURITY = [
  {
    regex: '^@muster/agents$',
    allowTypeImports: true,
    allowImportNamePattern: `^(${PURE_IN_AGENTS})$`,
    message: 'The domain takes only types and pure functions from the agents module.',
  },
  {
    regex: '^(?!\\.|@muster/|immutable$|diff$|node-diff3$)',
    message: 'The domain is pure: no framework, store or I/O.',
  },
  {
    regex: `^@muster/(?!(domain|json|yaml|file-layout|credentials|agents)$)|\\.(${IMPURE_SUFFIXES})$`,
    allowTypeImports: true,
    message: 'The domain takes only types from other libraries and from impure files.',
  },
];

const THROUGH_READER = {
  name: '@muster/event-store',
  importNames: ['EventLog', 'allEvents', 'streamEvents'],
  message: 'Read events through EventReader, and write them through Streams.',
};

/** They append an org intent, truncate a secret's stream, and probe the log. */
const USES_LOG = ['**/org.service.ts', '**/vault.service.ts', '**/uptime.service.ts'];

const IMPURE_FILES = ['**/*.spec.ts', `**/*.{${IMPURE_SUFFIXES.replaceAll('|', ',')}}.ts`, ...NOT_DOMAIN];

const importRules = Object.entries(LIBRARIES).flatMap(([library, folder]) => {
  const depth = LAYERS.findIndex((layer) => layer.includes(library));
  if (depth < 0) throw new Error(`Add ${library} to LAYERS in eslint.config.mjs.`);
  const oneWay = {
    regex: `^@muster/(?!(${LAYERS.slice(0, depth).flat().join('|')})$)`,
    message: 'Imports point one way: see LAYERS.',
  };
  const restrict = (ignores, paths, patterns) => ({
    files: [`${folder}/**`],
    ignores,
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { paths, patterns: [THROUGH_INDEX, oneWay, ...patterns] }],
    },
  });
  const everyFile = restrict(['**/*.spec.ts'], [], []);
  if (!/\/(modules|consumers)\//.test(folder)) return [everyFile];
  return [
    everyFile,
    restrict(['**/*.spec.ts', ...USES_LOG], [THROUGH_READER], []),
    restrict(IMPURE_FILES, [THROUGH_READER], PURITY),
  ];
});

export default defineConfig(
  {
    ignores: ['dist', 'coverage', 'test-results', '.muster', '**/generated', 'test/compatibility/releases/*/'],
  },
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } } },
  {
    files: ['{apps,libs,tools}/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: 'tsconfig.json' } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true, allowEmpty: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // Abstract classes serve as interfaces that Nest can inject.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      // A validated request is plain data, though a class declares its shape.
      '@typescript-eslint/no-misused-spread': 'off',
    },
  },
  {
    files: ['apps/console/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { project: 'apps/console/tsconfig.json' } },
  },
  { files: ['test/**/*.ts', '**/*.spec.ts'], extends: [ts.configs.recommended] },
  importRules,
  {
    files: ['libs/{modules,consumers}/**', 'libs/platform/domain/**'],
    ignores: IMPURE_FILES,
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'NewExpression[callee.name="Date"][arguments.length=0]',
          message: 'The time is passed in.',
        },
        {
          selector: 'MemberExpression[object.name="Date"][property.name="now"]',
          message: 'The time is passed in.',
        },
        {
          selector: 'MemberExpression[object.name="Math"][property.name="random"]',
          message: 'Ids are passed in.',
        },
      ],
    },
  },
);
