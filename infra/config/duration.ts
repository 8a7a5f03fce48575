// A rotation's input takes durations in the same forms as the config, so the parser is the functions'.
export { DURATION_FORMS, parseSeconds } from '../../functions/model/duration.ts';
