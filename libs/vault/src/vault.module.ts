import { Module } from '@nestjs/common';
import { VaultController } from './http/vault.controller';
import { KeyRotation } from './key-rotation';
import { Vault } from './vault';

@Module({ controllers: [VaultController], providers: [Vault, KeyRotation], exports: [Vault] })
export class VaultModule {}
