@echo off
rem A prompt in which the seamscope command is found. The PATH of other programs stays as it is.
set "PATH=%~dp0;%PATH%"
title Seamscope
echo Type "seamscope --help" to list the commands.
cmd /k
