# shellcheck shell=bash
# Completion for paceline. The program works out the candidates and quotes them; nothing here evaluates one.
_paceline() {
    local program=${1/#\~\//$HOME/} kind
    type -P -- "$program" >/dev/null || program=paceline
    {
        read -r kind
        mapfile -t COMPREPLY
    } < <(command "$program" complete "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
    case $kind in
        files) compopt -o default ;;
        folders) compopt -o dirnames ;;
        *) [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace ;;
    esac
}
complete -F _paceline paceline
