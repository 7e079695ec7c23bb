# OpenClaw's own image, with clawc. It keeps that image's entry point (tini) and health check.
FROM ghcr.io/openclaw/openclaw:2026.9.6

USER 0
COPY wheels /opt/clawc/wheels
RUN apt-get update \
 && apt-get install --yes --no-install-recommends python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv /opt/clawc \
 && /opt/clawc/bin/pip install --no-cache-dir /opt/clawc/wheels/clawc-*.whl \
 && ln -s /opt/clawc/bin/clawc /usr/local/bin/clawc
COPY --chmod=755 enforce-policy /usr/local/bin/enforce-policy
USER 1000:1000

CMD ["enforce-policy", "openclaw", "gateway", "run"]
