# Create deploy/htpasswd first: see docs/deployment.md.
services:
  app:
    build: ..
    deploy:
      replicas: ${PCA_REPLICAS:-2}
    environment:
      STREAMLIT_SERVER_BASE_URL_PATH: pca
    mem_limit: ${PCA_REPLICA_MEMORY:-4g}
    read_only: true
    # Uploads pass through a temporary file, which must not be on a disk.
    tmpfs: ["/tmp:size=1g,mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    networks: [inside]
    restart: unless-stopped

  proxy:
    image: nginx:stable-alpine
    depends_on:
      app:
        condition: service_healthy
        restart: true
    ports: ["${PCA_PORT:-8080}:8080"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./htpasswd:/etc/nginx/htpasswd:ro
    read_only: true
    tmpfs: [/var/cache/nginx, /run]
    networks: [inside, default]
    restart: unless-stopped

networks:
  inside:
    internal: true # the app can reach nothing outside
