# Completion for paceline. The program works out the candidates, and fish quotes them; nothing here evaluates one.
function __paceline_complete
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~/' "$HOME/" -- $program)
    command -q -- $program; or set program paceline
    set -l lines (command $program complete (commandline -cp | string collect) 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path (commandline -ct)
        case folders
            __fish_complete_directories (commandline -ct) ''
        case words
            string join -- \n $lines[2..-1]
    end
end
complete -c paceline -f -k -a '(__paceline_complete)'
