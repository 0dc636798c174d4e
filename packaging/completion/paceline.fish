# Completion for paceline. The program works out the candidates, and fish quotes them; nothing here evaluates one.
function __paceline_answer
    set -l program (string replace -r '^~/' "$HOME/" -- (commandline -opc)[1])
    command -q -- $program; or set program paceline
    command $program complete (commandline -cp | string collect) 2>/dev/null
end

function __paceline_candidates
    set -l lines (__paceline_answer)
    if test "$lines[1]" = folders
        __fish_complete_directories (commandline -ct) ''
    else
        string join -- \n $lines[2..]
    end
end

function __paceline_takes_files
    set -l lines (__paceline_answer)
    test "$lines[1]" = files
end

complete -c paceline -n __paceline_takes_files -F
complete -c paceline -n 'not __paceline_takes_files' -f -k -a '(__paceline_candidates)'
