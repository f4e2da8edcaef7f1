idle:
  _target_: idle.Idle
