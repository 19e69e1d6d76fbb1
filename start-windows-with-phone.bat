@echo off
rem As start-windows.bat, and a phone on the same Wi-Fi can join.
call "%~dp0start-windows.bat" --lan %*
