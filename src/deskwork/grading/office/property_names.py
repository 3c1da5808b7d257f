"""The properties that a check may name, by what carries them."""

from collections.abc import Iterable

from deskwork.config.errors import AuthoringError, did_you_mean

_SIDES = ("top", "bottom", "left", "right")

FONTS = frozenset({"font", "latin_font", "east_asian_font"})
OF_TEXT = (
    FONTS
    | {"size", "color", "bold", "italic", "underline", "strike", "double_strike", "caps", "small_caps"}
    | {"highlight", "shading", "script"}
)
OF_PARAGRAPHS = frozenset(
    {"align", "style", "level", "list", "label", "tabs", "line_spacing", "line_height", "min_line_height"}
    | {"space_before", "space_after", "space_before_lines", "space_after_lines", "starts_page"}
    | {"indent_left", "indent_right", "indent_first", "indent_first_chars"}
    | {"keep_with_next", "keep_together", "page_break_before", "page_break", "column_break"}
)
OF_CELLS = frozenset(
    {"fill", "fill_type", "valign", "wrap", "number_format", "indent_level", "unlocked", "column_width"}
    | {"row_span", "column_span", "ends_at", "formula", "stored_as"}
    | {f"border_{side}{part}" for side in _SIDES for part in ("", "_color")}
)
OF_SHAPES = frozenset(
    {"x", "y", "width", "height", "rotation", "flip_h", "flip_v", "geometry", "autofit", "placeholder"}
    | {"line_color", "line_width", "line_dash", "start_arrow", "end_arrow"}
)
OF_MOTION = frozenset({"effect", "trigger", "delay", "duration", "direction", "on_click", "advance_after"})
_OF_OTHERS = frozenset(
    {"kind", "role", "name", "alt", "title", "layout", "backdrop", "author", "track_changes", "tag", "type"}
    | {"fingerprint", "media_fingerprint", "crop", "text_wrap", "x_from", "y_from", "anchor", "range"}
    | {"start_x", "start_y", "end_x", "end_y", "start_text", "end_text", "target_text", "target_paragraph"}
    | {"start_id", "end_id", "autoplay", "loop", "ignores_timings"}
    | {"url", "target", "to_slide", "to_page", "jump", "code", "checked", "choice"}
    | {"rows", "columns", "column_widths", "row_heights", "merged", "header_rows", "headings", "totals_row"}
    | {"orientation", "start", "different_first_page", "page_number_format", "first_page_number", "linked"}
    | {"freeze", "filter", "gridlines", "protected", "tab_color", "paper", "row_breaks", "scale"}
    | {"fit_width", "fit_height", "print_area", "print_titles", *(f"margin_{side}" for side in _SIDES)}
    | {"operator", "formulas", "enforced", "prompt", "error_message", "rank", "colors", "stop_if_true"}
    | {"three_d", "stacked", "legend", "secondary", "point_colors", "labels", "label_texts", "trendline"}
    | {"categories", "values", "sizes", "name_ref", "categories_ref", "values_ref", "sizes_ref"}
    | {"removed", "min", "max", "step", "reversed", "logarithmic"}
)
KNOWN = OF_TEXT | OF_PARAGRAPHS | OF_CELLS | OF_SHAPES | OF_MOTION | _OF_OTHERS


def require_known(names: Iterable[str], known: frozenset[str] = KNOWN) -> None:
    listed = list(names)
    if not listed:
        raise AuthoringError("Name at least one property.")
    for name in listed:
        if name not in known:
            raise AuthoringError(
                f"There is no property {name!r} here.{did_you_mean(str(name), sorted(known))}"
            )
