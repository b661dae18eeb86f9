#!/bin/sh
# Puts this copy of Nosce in your applications menu, and the `nosce` command in ~/.local/bin.
# With --remove, takes both away again. Your chats, memories and models are not touched.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/nosce.desktop
icon=$data/icons/hicolor/scalable/apps/nosce.svg
command=$HOME/.local/bin/nosce

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$command"
    exit
fi

mkdir -p "${entry%/*}" "${icon%/*}" "${command%/*}"
ln -sfn "$here/nosce" "$command"
cp "$here/share/icons/hicolor/scalable/apps/nosce.svg" "$icon"
quoted=$(printf %s "$command" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/share/applications/nosce.desktop"
    printf 'Exec="%s"\n' "$quoted"
} >"$entry"
echo "Nosce is in your applications menu."
