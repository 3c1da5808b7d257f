#!/bin/sh
# The system's date, on the world's clock.
system() { command -p date "$@"; }
now=$(($(system +%s) + ${CLOCK_OFFSET:-0}))
system -d @0 >/dev/null 2>&1 || { system -r "$now" "$@"; exit; } # BSD

wanted= previous= reads_file= year=
for argument; do
    shift
    case $previous,$argument in
        -d,* | --date,*) wanted=$argument ;;
        *,-d | *,--date) ;;
        *,-d*) wanted=${argument#-d} ;;
        *,--date=*) wanted=${argument#--date=} ;;
        *,-r* | *,--reference* | *,-f* | *,--file*) reads_file=yes; set -- "$@" "$argument" ;;
        *) set -- "$@" "$argument" ;;
    esac
    previous=$argument
done
[ -z "$reads_file" ] || { system "$@"; exit; }
[ -n "$wanted" ] || { system -d "@$now" "$@"; exit; }

# GNU date ignores a weekday beside a date, so it would answer with today.
case $wanted in
    *[0-9][0-9][0-9][0-9]*) ;;
    *[Mm]onday* | *[Tt]uesday* | *[Ww]ednesday* | *[Tt]hursday* | *[Ff]riday* | *[Ss]aturday* | *[Ss]unday*)
        echo "date: weekday names are not supported here; count the days, as in -d '+3 days'" >&2
        exit 1
        ;;
esac
# Whatever the description leaves open comes from the world: the time, the day, the year, or nothing.
case $wanted in *[0-9][0-9][0-9][0-9]* | */*/*) ;; *) year=$(system -d "@$now" +%Y) ;; esac
for rest in "$(system -d "@$now" '+%F %T')" "$(system -d "@$now" +%F)" "$year" ""; do
    system -d "$wanted $rest" >/dev/null 2>&1 && break
done
system -d "$wanted $rest" "$@"
