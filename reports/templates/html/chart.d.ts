// For the type check alone. Debian's Chart.js comes without its declarations.
declare const Chart: any;
type Chart = any;
