openclaw_user: openclaw
# The Gateway's own environment. PATH must lead to its `openclaw` and `node`.
openclaw_environment:
  PATH: /home/{{ openclaw_user }}/.local/bin:/usr/local/bin:/usr/bin:/bin

# On the control machine, beside the playbook. A policy imports from `shared/`.
clawc_policy: gateway.clawpolicy
clawc_shared: "{{ query('ansible.builtin.fileglob', playbook_dir ~ '/shared/*.clawpolicy') }}"
clawc_wheels: "{{ query('ansible.builtin.fileglob', playbook_dir ~ '/wheels/clawc-*.whl') }}"
clawc_wheel: "{{ clawc_wheels | first if clawc_wheels | length == 1 else '' }}"

# On each host.
clawc_home: /opt/clawc
policy_folder: /etc/clawc
unit_folder: /etc/systemd/system
