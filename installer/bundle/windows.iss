; Inno Setup's recipe. `python -m installer.bundle` runs it, and defines Version and Bundle.

[Setup]
AppName=photoclust
AppVersion={#Version}
DefaultDirName={autopf}\photoclust
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
UninstallDisplayIcon={app}\photoclust.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's modules must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\photoclust"; Filename: "{app}\photoclust.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\Directory\shell\photoclust"; ValueType: string; ValueData: "Open with photoclust"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Directory\shell\photoclust\command"; ValueType: string; ValueData: """{app}\photoclust.exe"" ""%1"""

[Run]
Filename: "{app}\photoclust.exe"; Description: "Open photoclust"; Flags: postinstall nowait skipifsilent
