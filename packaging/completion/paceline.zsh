#compdef paceline
# The program works out the candidates, and compadd quotes them; nothing here evaluates one.
local program=${${(Q)words[1]}/#\~\//$HOME/} line word about result=1
local -a lines keys keys_shown values values_shown
whence -p -- $program >/dev/null || program=paceline
lines=("${(@f)$(command $program complete "${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")

case $lines[1] in
    files) compset -P '*='; _files; return ;;
    folders) compset -P '--*='; _files -/; return ;;
esac

for line in "${(@)lines[2,-1]}"; do
    word=${line%%$'\t'*} about=${line#*$'\t'}
    if [[ $word == *= ]]; then
        keys+=("$word") keys_shown+=("$word${about:+  -- $about}")
    else
        values+=("$word") values_shown+=("$word${about:+  -- $about}")
    fi
done
compadd -l -S '' -d keys_shown -a keys && result=0
compadd -l -d values_shown -a values && result=0
return result
