import js from '@eslint/js';

export default [
  js.configs.recommended,
  {ignores: ['build']},
  {languageOptions: {globals: {console: 'readonly'}}},
];
