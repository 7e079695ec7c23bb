name: openclaw

services:
  gateway:
    build: .
    # A published port reaches the container from outside its loopback.
    command: [enforce-policy, openclaw, gateway, run, --bind, lan]
    restart: unless-stopped
    ports: ["127.0.0.1:18789:18789"]
    env_file: secrets.env
    environment:
      HOME: /home/node
      CLAWC_POLICY: /etc/openclaw/gateway.clawpolicy
      OPENCLAW_CONFIG_PATH: /etc/openclaw/openclaw.json
      OPENCLAW_CONFIG_READONLY: "1"
      OPENCLAW_STATE_DIR: /home/node/.openclaw
    volumes:
      - home:/home/node
      - ./gateway.clawpolicy:/etc/openclaw/gateway.clawpolicy:ro
      # clawc builds it with mode 0600: let uid 1000 read it.
      - ./build/openclaw.json:/etc/openclaw/openclaw.json:ro
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  home:
