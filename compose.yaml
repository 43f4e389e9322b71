services:
  tenfold:
    build: .
    env_file: .env
    environment:
      TENFOLD_DATA: /data # whatever .env says, or the data would miss its volume
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
