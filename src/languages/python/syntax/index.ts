import type { Syntax } from '../../language';
import { inputs } from '../inputs';
import { findVariables } from '../variables';
import { findFunctions } from './functions';
import { findScript } from './script';
import { findTests } from './tests';

export const pythonSyntax: Syntax = { findFunctions, findScript, findTests, findVariables, inputs };
