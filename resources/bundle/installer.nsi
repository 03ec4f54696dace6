; The Windows installer, for one user and with no administrator rights.
; scripts/windows_installer.py gives it VERSION, BUNDLE and OUTPUT.
Unicode true
; 64-bit where NSIS can make it, since Wine may be unable to run 32-bit programs.
!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
    Target amd64-unicode
!endif
!include "MUI2.nsh"

!define CLASSES "Software\Classes"
!define REVIEW_TYPE "ModelAcc.Review"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\ModelAcc"
!define WINDOW "$INSTDIR\modelacc-gui.exe"
!define TELL_EXPLORER "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"

Name "ModelAcc"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\ModelAcc"
RequestExecutionLevel user
ManifestDPIAware true

!define MUI_ICON "..\icons\modelacc.ico"
!define MUI_UNICON "..\icons\modelacc.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Only the program's own files go, since users may have saved reviews in its folder.
!macro REMOVE_PROGRAM
    ClearErrors
    Delete "${WINDOW}"
    Delete "$INSTDIR\modelacc.exe"
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "ModelAcc is running. Close it, and try again." /SD IDOK
        Abort
    ${EndIf}
    Delete "$INSTDIR\LICENCES.txt"
    RMDir /r "$INSTDIR\_internal"
!macroend

Section
    ${If} ${FileExists} "${WINDOW}"
        !insertmacro REMOVE_PROGRAM
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    SetOutPath "$DOCUMENTS" ; Where the shortcut starts.
    CreateShortcut "$SMPROGRAMS\ModelAcc.lnk" "${WINDOW}"

    WriteRegStr HKCU "${CLASSES}\.modelacc" "" "${REVIEW_TYPE}"
    WriteRegStr HKCU "${CLASSES}\${REVIEW_TYPE}" "" "ModelAcc review"
    WriteRegStr HKCU "${CLASSES}\${REVIEW_TYPE}\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "${CLASSES}\${REVIEW_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
    System::Call "${TELL_EXPLORER}"

    WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "ModelAcc"
    WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${WINDOW}"
    WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
    WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section "Uninstall"
    !insertmacro REMOVE_PROGRAM
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\ModelAcc.lnk"
    DeleteRegKey HKCU "${CLASSES}\.modelacc"
    DeleteRegKey HKCU "${CLASSES}\${REVIEW_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL}"
    System::Call "${TELL_EXPLORER}"
SectionEnd
