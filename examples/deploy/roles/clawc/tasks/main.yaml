- name: Make folders that the Gateway's user can only read
  tags: always
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ clawc_home }}", "{{ policy_folder }}"]

- name: Install clawc
  tags: install
  block:
    - name: Require one wheel, so that the version is never a guess
      ansible.builtin.assert:
        that: clawc_wheel | length > 0
        fail_msg: >-
          wheels/ holds {{ clawc_wheels | length }} wheels of clawc.
          Keep exactly one there, or set `clawc_wheel`.
        quiet: true

    - name: Copy the wheel
      ansible.builtin.copy:
        src: "{{ clawc_wheel }}"
        dest: "{{ clawc_home }}/{{ clawc_wheel | basename }}"
        mode: "0644"
      register: wheel

    - name: Install the wheel
      ansible.builtin.pip:
        name: "{{ clawc_home }}/{{ clawc_wheel | basename }}"
        extra_args: "{{ '--force-reinstall' if wheel is changed else omit }}"
        virtualenv: "{{ clawc_home }}"
        virtualenv_command: python3 -m venv
        umask: "0022"
      when: not ansible_check_mode

- name: Look for clawc, which check mode does not install
  ansible.builtin.stat:
    path: "{{ clawc_home }}/bin/clawc"
  register: installed

- name: Try the policy in a temporary folder, so that a bad one replaces nothing
  ansible.builtin.import_tasks: trial.yaml
  when: installed.stat.exists

- name: Say that there is no preview
  ansible.builtin.debug:
    msg: clawc is not installed here yet, so the policy was not tried. Run with `--tags install` first.
  when: not installed.stat.exists

- name: Copy the policy
  ansible.builtin.import_tasks: copy.yaml
  vars:
    destination: "{{ policy_folder }}"
    is_trial: false

- name: Apply the policy
  tags: apply
  become_user: "{{ openclaw_user }}"
  environment: "{{ openclaw_environment }}"
  ansible.builtin.command:
    argv: ["{{ clawc_home }}/bin/clawc", apply, "{{ policy_folder }}/gateway.clawpolicy", --yes]
  register: applied
  changed_when: "'nothing to change' not in applied.stderr_lines"
  when: not ansible_check_mode

- name: Show what changed, and whether the Gateway needs a restart
  tags: apply
  ansible.builtin.debug:
    msg: "{{ applied.stdout_lines + applied.stderr_lines }}"
  when: applied is changed

- name: Tell the drift check where OpenClaw keeps its state
  ansible.builtin.copy:
    dest: "{{ policy_folder }}/openclaw.env"
    mode: "0600"
    content: |
      # Written by Ansible, from `openclaw_environment`.
      {% for name, value in openclaw_environment.items() %}
      {{ name }}={{ value | quote }}
      {% endfor %}
  diff: false

- name: Install the drift check
  ansible.builtin.copy:
    dest: "{{ unit_folder }}/{{ item }}"
    mode: "0644"
    content: >-
      {{ lookup('ansible.builtin.file', 'systemd/' ~ item, rstrip=false)
         | replace('User=openclaw', 'User=' ~ openclaw_user)
         | replace('/opt/clawc', clawc_home)
         | replace('/etc/clawc', policy_folder) }}
  loop: [clawc-drift.service, clawc-drift.timer]
  register: units

- name: Start its timer
  tags: timer
  ansible.builtin.systemd_service:
    name: clawc-drift.timer
    enabled: true
    state: started
    daemon_reload: true
  when: not (ansible_check_mode and units is changed)
