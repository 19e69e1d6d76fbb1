#!/bin/sh
# Double-click this on a Mac: it installs handfont, starts it, and opens its page.
cd "$(dirname "$0")" || exit 1

if [ "$(uname)" = Darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" != 1 ]; then
    echo "需要 Apple 芯片的 Mac，不支持 Intel 的 Mac。"
    echo "handfont needs a Mac with Apple silicon. Intel Macs are not supported."
    exit 1
fi

# Never plain python3: the Mac's own is too old, and asks to install the developer tools.
for version in 3.14 3.13 3.12 3.11; do
    for folder in "" "/Library/Frameworks/Python.framework/Versions/$version/bin/" /opt/homebrew/bin/; do
        if "${folder}python$version" -c "" 2>/dev/null; then
            exec "${folder}python$version" install/start.py "$@"
        fi
    done
done

echo "没有找到合适的 Python。请在即将打开的网页上下载安装 Python 3.14（不要选 3.15），再双击这个文件。"
echo "No suitable Python was found. Install Python 3.14 (not 3.15) from the page that opens, and double-click this file again."
open https://www.python.org/downloads/macos/
exit 1
