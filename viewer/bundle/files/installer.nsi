; The Windows installer. It installs for one user, so it needs no administrator.
; viewer/bundle/packing.py defines FOLDER, INSTALLER, VIEW_SUFFIX, VERSION, and MADE, a folder of files that it makes.

; Only some builds of NSIS make 64-bit installers, which also run under a Wine without 32-bit support.
!if /FileExists "${NSISDIR}/Stubs/lzma-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
!include MUI2.nsh

!define WINDOW "$INSTDIR\seamscope-window.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Seamscope"

Name "Seamscope"
BrandingText "Seamscope ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Seamscope"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor lzma

!define MUI_ICON "${MADE}\icon.ico"
!define MUI_UNICON "${MADE}\icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${MADE}\side.bmp"
!define MUI_WELCOMEPAGE_TEXT "This installs Seamscope ${VERSION} for you alone, and adds it to the Start menu.$\r$\n$\r$\nIf you have used Seamscope before, your settings and views are kept."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets no running program be opened for writing.
!macro RequireClosed program
  ${Do}
    ${IfNot} ${FileExists} "$INSTDIR\${program}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Seamscope is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Files are named one by one, so that whatever the user has put in the folder stays.
!macro RemoveProgram
  !insertmacro RequireClosed seamscope.exe
  !insertmacro RequireClosed seamscope-window.exe
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\seamscope.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\command-line.cmd"
!macroend

!macro FileType id title
  WriteRegStr HKCU "${CLASSES}\${id}" "" "${title}"
  WriteRegStr HKCU "${CLASSES}\${id}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open" FriendlyAppName "Seamscope"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

!macro Offer suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" Seamscope.World ""
!macroend

!macro Withdraw suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" Seamscope.World
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  File command-line.cmd
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\Seamscope.lnk" "${WINDOW}"
  CreateShortcut "$SMPROGRAMS\Seamscope command line.lnk" "$INSTDIR\command-line.cmd"

  !insertmacro FileType Seamscope.View "Seamscope view"
  WriteRegStr HKCU "${CLASSES}\${VIEW_SUFFIX}" "" Seamscope.View
  !insertmacro FileType Seamscope.World "World file"
  !define EACH Offer
  !include "${MADE}\suffixes.nsh"
  WriteRegStr HKCU "${CLASSES}\Directory\shell\Seamscope" "" "Open in Seamscope"
  WriteRegStr HKCU "${CLASSES}\Directory\shell\Seamscope" Icon "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Directory\shell\Seamscope\command" "" '"${WINDOW}" "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "Seamscope"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Seamscope.lnk"
  Delete "$SMPROGRAMS\Seamscope command line.lnk"

  DeleteRegKey HKCU "${CLASSES}\${VIEW_SUFFIX}"
  DeleteRegKey HKCU "${CLASSES}\Seamscope.View"
  DeleteRegKey HKCU "${CLASSES}\Seamscope.World"
  DeleteRegKey HKCU "${CLASSES}\Directory\shell\Seamscope"
  !define /redef EACH Withdraw
  !include "${MADE}\suffixes.nsh"
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
