export const TITLE_SEPARATOR = ' > ';
export const ID_SEPARATOR = '::';
/** In place of a title: all the tests of the file. */
export const EVERY_TEST = '\0';
