appId: dev.agentwt.app
productName: Agentwt
icon: main/hosts/desktop/icon.png
artifactName: agentwt-${version}-${os}-${arch}.${ext}
directories:
  output: release
publish: null
extraMetadata:
  # A deb package must name a home page, and the project has none yet.
  homepage: https://agentwt.invalid
  # By this, a Linux desktop gives the window its launcher's name and icon.
  desktopName: agentwt-desktop.desktop

# Everything is bundled, so the app needs no node_modules.
files:
  - dist/{desktop,engine,preload,renderer}/**
  - '!node_modules'
npmRebuild: false
electronLanguages: [en, en-US]

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Changing a fuse breaks the signature without which Apple silicon starts no program.
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  # `agentwt` is the command line.
  executableName: agentwt-desktop
  syncDesktopName: true
  category: Development
  synopsis: A cockpit for coding agents in git worktrees
  maintainer: Agentwt
deb:
  recommends: [git]

mac:
  target: dmg
  category: public.app-category.developer-tools

win:
  target: nsis
