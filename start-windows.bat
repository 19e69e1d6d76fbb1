@echo off
rem Double-click this on Windows: it installs handfont, starts it, and opens its page.
rem This file is ASCII, as cmd misreads other text in it.
setlocal
chcp 65001 >nul
title handfont
if not exist "%~dp0install\start.py" (
    powershell -NoProfile -Command "[regex]::Unescape('\u8bf7\u5148\u628a\u6574\u4e2a ZIP \u89e3\u538b\uff0c\u518d\u53cc\u51fb\u91cc\u9762\u7684\u8fd9\u4e2a\u6587\u4ef6\u3002')"
    echo Extract the whole ZIP first, and double-click this file in the extracted folder.
    goto end
)
for %%v in (3.14 3.13 3.12 3.11) do (
    py -%%v -c "" <nul >nul 2>&1 && (set "PYTHON=py -%%v" & goto found)
)
set "PYTHON=python"
python -c "" <nul >nul 2>&1 && goto found
type "%~dp0install\no-python.txt"
start "" https://www.python.org/downloads/windows/
goto end

:found
%PYTHON% "%~dp0install\start.py" %* && exit /b 0

:end
pause
exit /b 1
