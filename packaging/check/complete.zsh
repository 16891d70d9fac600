# Types `tiltyard $2` and Tab into the shell $1, on a terminal, and succeeds if that makes the
# arguments $3. The shell has to find the installed completions by itself.
shell=$1 typed=$2 wanted=$3
export TERM=xterm HOME=$(mktemp -d)
zmodload zsh/zpty

# The arguments are read from a stand-in for the program, not from the drawn line.
mkdir $HOME/bin
print -l '#!/bin/sh' 'echo "got[$*]"' >$HOME/bin/tiltyard
chmod +x $HOME/bin/tiltyard
path=($HOME/bin $path)

print 'source /usr/share/bash-completion/bash_completion; PS1="ready> "' >$HOME/.bashrc
print 'autoload -U compinit; compinit; PS1="ready> "' >$HOME/.zshrc
# With this folder there, fish does not set about reading every manual page.
mkdir -p $HOME/.config/fish $HOME/.local/share/fish/generated_completions
print 'function fish_prompt; echo "ready> "; end' >$HOME/.config/fish/config.fish

zpty terminal $shell -i
zpty -r terminal drawn '*ready>*'
zpty -w -n terminal "tiltyard $typed"$'\t\r'
zpty -r terminal drawn '*got\[*\]*'
zpty -d terminal
[[ $drawn == *"got[$wanted]"* ]] || { print -ru2 -- "$shell: ${drawn##*got}"; exit 1 }
