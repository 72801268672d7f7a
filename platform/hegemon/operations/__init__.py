"""What the operator needs: status, health, metrics, backups and housekeeping."""
