# Completion of the truce command, for bash.
# shellcheck shell=bash

# Offers the folders, and the files with one of these endings, as in "ini|l2net".
_truce_files() {
    local path
    compopt -o filenames 2>/dev/null
    while IFS= read -r path; do
        if [[ -d $path || $path == '~'* || ${path,,} =~ \.($1)$ ]]; then
            COMPREPLY+=("$path")
        fi
    done < <(compgen -f -- "$word")
}

_truce_words() {
    mapfile -t COMPREPLY < <(compgen -W "$*" -- "$word")
}

_truce() {
    local word=$2 before=$3 command=${COMP_WORDS[1]}
    COMPREPLY=()

    # Bash splits --for=10s at the equals sign.
    if [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        _truce_words run check convert list --help --version
        return
    fi
    case $command:$before:$word in
    run:--for:*) ;;
    convert:-o:* | convert:--output:*) _truce_files h ;;
    run:*:-*) _truce_words --for --help ;;
    convert:*:-*) _truce_words --output --help ;;
    *:*:-*) _truce_words --help ;;
    run:*) _truce_files ini ;;
    check:*) _truce_files 'ini|l2net' ;;
    convert:*) _truce_files l2net ;;
    list:*) _truce_words "$("${1/#\~/$HOME}" list 2>/dev/null | sed -n 's/^\([a-z_-]*\): .*/\1/p')" ;;
    esac
}

complete -F _truce truce
