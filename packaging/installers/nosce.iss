; Inno Setup's script. The build defines Version, Source, Icon and Output.
[Setup]
AppId=Nosce
AppName=Nosce
AppVersion={#Version}
DefaultDirName={autopf}\Nosce
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\nosce-window.exe
OutputBaseFilename={#Output}
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries must not mix with this one's.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Source}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Nosce"; Filename: "{app}\nosce-window.exe"

[Run]
Filename: "{app}\nosce-window.exe"; Description: "Open Nosce"; Flags: nowait postinstall skipifsilent
