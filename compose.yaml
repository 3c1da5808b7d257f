# docs/sandbox.md says how to use this.
x-deskwork: &deskwork
  build: .
  init: true
  user: ${DESKWORK_USER:-1000:1000}
  volumes:
    - .:/work # For deskwork.toml, .env and runs/.
    - cache:/cache

services:
  deskwork:
    <<: *deskwork
    profiles: [command]

  server:
    <<: *deskwork
    command: [serve, --host, 0.0.0.0, --allow-host, server]
    ports:
      - 127.0.0.1:8765:8765

volumes:
  cache:
