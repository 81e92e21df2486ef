# Bash completion for mpimend. Commands, options and ids come from the command itself.
# shellcheck shell=bash

_mpimend_offer()
{
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_mpimend_ids()
{
    "$1" list 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_mpimend_options()
{
    local help ids
    help=$("$1" "$2" --help 2>/dev/null)
    sed -En 's/^ +(--[a-z-]*[a-z]=?)([^-a-z].*|[a-z]*\|.*)?$/\1/p' <<<"$help"
    echo --help
    if [[ $help == *'--fix-<ID>'* && $cur == --fix-* ]]; then
        mapfile -t ids < <(_mpimend_ids "$1")
        printf -- '--fix-%s=\n' "${ids[@]}"
    fi
}

_mpimend_values()
{
    case $prev in
    --root | --dir) _filedir -d ;;
    --cc | --launcher) mapfile -t COMPREPLY < <(compgen -c -- "$cur") ;;
    --require) _mpimend_offer "$(_mpimend_ids "$1")" ;;
    --log) _filedir ;;
    --timeout | --seed | --cases | --ranks | --case) ;;
    *)
        $split || return 1
        _mpimend_offer "$("$1" "$2" --help 2>/dev/null |
            sed -En "s/^ +${prev/#--fix-*/--fix}\[?=([a-z|]+)\]?$/\1/p" | tr '|' ' ')"
        ;;
    esac
    return 0
}

_mpimend()
{
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split i
    _init_completion -s || return
    local command=${words[1]}

    if ((cword == 1)); then
        _mpimend_offer "--help --version $("$1" --help | awk '/^  [a-z]/ { print $1 }')"
        return
    fi
    if [[ $command == run ]]; then
        for ((i = 2; i <= COMP_CWORD; i++)); do
            [[ ${COMP_WORDS[i]} == [-=]* || ${COMP_WORDS[i - 1]} == = ]] && continue
            _command_offset "$i"
            return
        done
    fi
    _mpimend_values "$1" "$command" && return

    if [[ $cur == -* ]]; then
        _mpimend_offer "$(_mpimend_options "$1" "$command")"
        [[ ${COMPREPLY-} != *= ]] || compopt -o nospace
    elif [[ $command == list || $command == selftest ]]; then
        _mpimend_offer "$(_mpimend_ids "$1")"
    elif [[ $command != config ]]; then
        _filedir
    fi
}

complete -F _mpimend mpimend
