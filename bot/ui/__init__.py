"""What people see: reports and views as Discord messages, and their delivery."""
