/** The build gathers the style sheets that a page imports into dist/pages/NAME.css. */
declare module '*.css';
