import { parser } from '@lezer/python';
import type { Syntax } from '../../language';
import { inputs } from '../inputs';
import { isBroken } from '../inputs/literals';
import { findSignature } from '../signature';
import { findReached } from '../signature/reached';
import { findVariables } from '../variables';
import { findFunctions } from './functions';
import { withoutGaps } from './gaps';
import { findScript } from './script';
import { findTests } from './tests';
import { findTokens } from './tokens';
import { findUsages } from './usages';

export const pythonSyntax: Syntax = {
  findFunctions,
  findReached,
  findScript,
  findSignature,
  findTests,
  findTokens,
  findUsages,
  findVariables,
  inputs,
  parses: (text) => !isBroken(parser.parse(withoutGaps(text))),
};
